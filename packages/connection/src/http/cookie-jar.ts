/** Browsers keep no more, and the limit stops a server from filling a jar that has a name with a `*`. */
const MAX_COOKIES = 50;

/**
 * Sends back the affinity cookies that an origin has set, to that origin only. It keeps no other cookie, since users
 * share a connection and a cookie can be a login. One jar serves one session, so `Domain` and `Path` are ignored.
 */
export class CookieJar {
  readonly #names: readonly string[];
  #byOrigin: Map<string, Map<string, string>> | undefined;

  /** @param names A name that ends in `*` matches every name with that start. */
  constructor(names: readonly string[]) {
    this.#names = names;
  }

  /** Returns the value for a `Cookie` header, if there is any. */
  cookiesFor(url: string | URL): string | undefined {
    const cookies = this.#byOrigin?.get(new URL(url).origin);
    return cookies?.size ? [...cookies.values()].join('; ') : undefined;
  }

  store(url: string | URL, { headers }: Response): void {
    if (!headers.has('set-cookie')) return;
    for (const line of headers.getSetCookie?.() ?? []) {
      const [pair = '', ...attributes] = line.split(';').map((part) => part.trim());
      const name = pair.slice(0, Math.max(pair.indexOf('='), 0));
      if (!name || !this.#keeps(name)) continue;

      const { origin } = new URL(url);
      this.#byOrigin ??= new Map();
      const cookies = this.#byOrigin.get(origin) ?? new Map<string, string>();
      this.#byOrigin.set(origin, cookies);
      cookies.delete(name);
      if (!isDeletion(attributes) && cookies.size < MAX_COOKIES) cookies.set(name, pair);
    }
  }

  #keeps(name: string): boolean {
    return this.#names.some((kept) => (kept.endsWith('*') ? name.startsWith(kept.slice(0, -1)) : name === kept));
  }
}

/** A cookie that expires later is kept past that time, since the session still needs the same replica. */
function isDeletion(attributes: string[]): boolean {
  const valueOf = (name: string): string | undefined =>
    attributes.find((attribute) => attribute.toLowerCase().startsWith(name))?.slice(name.length);
  const maxAge = valueOf('max-age=');
  return maxAge ? Number(maxAge) <= 0 : Date.parse(valueOf('expires=') ?? '') <= Date.now();
}
