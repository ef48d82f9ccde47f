packages:
  - packages/*
  - packages/testkit/everything
  - examples
  - examples/agent-service
  - tools
  - interop

allowBuilds:
  esbuild: false
  msw: false

# Without this, a changed store path aborts the install when there is no terminal.
confirmModulesPurge: false
