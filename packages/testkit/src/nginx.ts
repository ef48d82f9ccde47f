/** Returns the config of an nginx that runs as one process, without root. `http` goes into its `http` block. */
export function nginxConfig(http: string): string {
  // The default temporary paths need root.
  const temporaryPaths = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map((use) => `${use}_temp_path ${use};`);
  return `
    daemon off;
    master_process off;
    pid nginx.pid;
    error_log stderr notice;
    events {}
    http {
      ${temporaryPaths.join('\n')}
      ${http}
    }`;
}
