import { invalidConfig } from '@hopwise/core/internal';
import { isSecure, parseHttpUrl } from '@hopwise/core/internal/http';

/** Where the toolbox is. With none of these, `TOOLBOX_ENDPOINT` says. A URL with no `api-version` gets `v1`. */
export interface EndpointOptions {
  /** The whole MCP endpoint, in place of the other three. */
  url?: string | URL;
  /** Such as `https://<account>.services.ai.azure.com/api/projects/<project>`. Default: `FOUNDRY_PROJECT_ENDPOINT`. */
  projectEndpoint?: string | URL;
  /** The toolbox's name. Default: `TOOLBOX_NAME`. */
  name?: string;
  /** Pins a version. Default: whichever is promoted. */
  version?: string | number;
}

/** @throws `CONFIG_INVALID`, naming the option or variable at fault. */
export function toolboxEndpoint(options: EndpointOptions): URL {
  const url = wholeEndpoint(options) ?? endpointFromParts(options);
  // The service answers 400 without it.
  if (!url.searchParams.has('api-version')) url.searchParams.set('api-version', 'v1');
  return url;
}

function wholeEndpoint({ url, projectEndpoint, name, version }: EndpointOptions): URL | undefined {
  const hasParts = (projectEndpoint ?? name ?? version) !== undefined;
  if (url !== undefined && hasParts) {
    throw invalidConfig('Give "url", or "projectEndpoint", "name" and "version", not both.');
  }
  if (hasParts) return undefined;
  const whole = setting('url', url, 'TOOLBOX_ENDPOINT');
  return whole && secureUrl(whole);
}

function endpointFromParts(options: EndpointOptions): URL {
  const project = setting('projectEndpoint', options.projectEndpoint, 'FOUNDRY_PROJECT_ENDPOINT');
  const name = setting('name', options.name, 'TOOLBOX_NAME');
  if (!project || !name) {
    throw invalidConfig(
      'No toolbox endpoint is set. Give both "projectEndpoint" (or set FOUNDRY_PROJECT_ENDPOINT) and "name" (or set ' +
        'TOOLBOX_NAME). Or give "url" (or set TOOLBOX_ENDPOINT), with no "projectEndpoint", "name" or "version".',
    );
  }
  const { version } = options;
  const pin = version === undefined ? '' : `/versions/${segment({ from: 'version', value: String(version) })}`;
  const url = secureUrl(project);
  url.pathname = `${url.pathname.replace(/\/+$/, '')}/toolboxes/${segment(name)}${pin}/mcp`;
  return url;
}

interface Setting {
  /** The option or variable that gave the value. */
  from: string;
  value: string;
}

function setting(option: string, given: string | URL | undefined, variable: string): Setting | undefined {
  if (given !== undefined) return { from: option, value: String(given) };
  const value = process.env[variable]?.trim();
  return value ? { from: variable, value } : undefined;
}

function secureUrl({ from, value }: Setting): URL {
  const url = parseHttpUrl(value, from);
  if (isSecure(url)) return url;
  throw invalidConfig(`"${from}" must be an https URL, since it is sent an Entra token.`);
}

function segment({ from, value }: Setting): string {
  if (!/^\.{0,2}$|[/\\?#%]/.test(value)) return encodeURIComponent(value);
  throw invalidConfig(`"${from}" must be one path segment: not empty, "." or "..", and with none of / \\ ? # %.`);
}
