#!/usr/bin/env node
// An install from git that runs no scripts has no build. With no `pawl` there, npx would fetch another package of that name.
const built = require("node:path").join(__dirname, "../dist/pawl.cjs");

if (require("node:fs").existsSync(built)) require(built);
else {
  process.exitCode = 2;
  process.stderr.write(
    "pawl: not measured: Pawl was installed from git without its build script. Allow that script and install again, " +
      "or install the tarball that `npm pack GIT_URL` makes.\n",
  );
}
