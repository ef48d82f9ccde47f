packages:
  - packages/*
  - packages/testkit/everything
  - examples
  - tools
  - interop

allowBuilds:
  esbuild: false
  msw: false

# Without this, a changed store path aborts the install when there is no terminal.
confirmModulesPurge: false
