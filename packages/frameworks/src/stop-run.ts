// When a tool throws, the OpenAI Agents SDK cancels its siblings and forgets the whole step, so that a resumed model
// asks for all of it again. So an error for the application waits here until the step is in the run's state.
import type { HopwiseError } from '@hopwise/core';
import { type AgentHooks, ToolCallError, ToolInputGuardrailTripwireTriggered } from '@openai/agents';

const errorsByContext = new WeakMap<object, HopwiseError>();
const watched = new WeakSet<object>();

export function stopAfterStep(runContext: object, error: HopwiseError): void {
  if (!errorsByContext.has(runContext)) errorsByContext.set(runContext, error);
}

/** A tool's `isEnabled`, which the SDK asks before each request to the model. */
export function throwIfStopped({ runContext, agent }: { runContext: object; agent: object }): true {
  throwWaitingError(runContext);
  watch(agent as AgentHooks);
  return true;
}

/** A step can also end the run, or hand it to an agent that has none of our tools. */
function watch(agent: AgentHooks): void {
  if (watched.has(agent)) return;
  watched.add(agent);
  agent.on('agent_start', throwWaitingError);
  agent.on('agent_end', throwWaitingError);
  agent.on('agent_handoff', (_, next) => watch(next as AgentHooks));
}

function throwWaitingError(runContext: object): void {
  const cause = errorsByContext.get(runContext);
  if (!cause) return;
  errorsByContext.delete(runContext);
  // Between steps, the SDK gives the run's state only to a tripwire that is inside a `ToolCallError`.
  const tripwire = new ToolInputGuardrailTripwireTriggered(cause.message, undefined as never);
  const error = Object.assign(new ToolCallError(cause.message, tripwire), { cause });
  throw Object.defineProperty(error, 'state', { get: () => tripwire.state, set() {} });
}
