// A server's question as form fields, and back.
import type { ElicitRequestFormParams, ElicitResult } from '@modelcontextprotocol/sdk/types.js';
import { html } from 'hono/html';
import type { Html } from './pages.ts';

type Field = ElicitRequestFormParams['requestedSchema']['properties'][string];

/** The server names the fields, so a prefix keeps them apart from ours. */
const PREFIX = 'field:';

export function questionFields({ requestedSchema: { properties, required = [] } }: ElicitRequestFormParams): Html[] {
  return Object.entries(properties).map(
    ([name, field]) =>
      html`<label>${field.title ?? name} ${inputFor(PREFIX + name, field, required.includes(name))}</label>`,
  );
}

function inputFor(name: string, field: Field, isRequired: boolean): Html {
  if (field.type === 'boolean') return html`<input type="checkbox" name="${name}" ${field.default && 'checked'}>`;
  const choices =
    'oneOf' in field ? field.oneOf : 'enum' in field && field.enum.map((title) => ({ const: title, title }));
  if (choices) {
    return html`<select name="${name}">${choices.map((each) => html`<option value="${each.const}">${each.title}</option>`)}</select>`;
  }
  const type = isNumber(field) ? 'number' : 'text';
  const step = field.type === 'integer' ? '1' : 'any';
  return html`<input type="${type}" step="${step}" name="${name}" value="${field.default}" ${isRequired && 'required'}>`;
}

export function readAnswer(question: ElicitRequestFormParams, form: Record<string, string | undefined>): ElicitResult {
  if (form.choice !== 'yes') return { action: 'decline' };
  const values = Object.entries(question.requestedSchema.properties).flatMap(([name, field]) => {
    const value = valueFor(field, form[PREFIX + name]);
    return value === undefined ? [] : [[name, value] as const];
  });
  return { action: 'accept', content: Object.fromEntries(values) };
}

function valueFor(field: Field, text: string | undefined): string | string[] | number | boolean | undefined {
  if (field.type === 'boolean') return text !== undefined;
  if (!text) return undefined;
  if (field.type === 'array') return text.split(/\s*,\s*/);
  return isNumber(field) ? Number(text) : text;
}

function isNumber({ type }: Field): boolean {
  return type === 'number' || type === 'integer';
}
