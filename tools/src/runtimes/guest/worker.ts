// Runs the scenario that a request describes on workerd, and answers with its result.
import * as scenarios from './scenarios.ts';

const worker: { fetch(request: Request, env: unknown, context: unknown): Promise<Response> } = {
  async fetch(request, _env, context) {
    const { name, input } = await request.json();
    return Response.json(await Reflect.get(scenarios, name)(input, context));
  },
};
export default worker;
