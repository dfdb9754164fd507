// Drives the packaged extension in real VS Code. The scenarios share one installation, so the
// one that adds a second extension comes last.

import { before } from "node:test";
import { install } from "./code-server.mjs";

before(() => install(process.env.TENSOR_LSP_VSIX));
await import("./scenarios/features.mjs");
await import("./scenarios/typing.mjs");
await import("./scenarios/views.mjs");
await import("./scenarios/following.mjs");
await import("./scenarios/running.mjs");
await import("./scenarios/sizes.mjs");
await import("./scenarios/passes.mjs");
await import("./scenarios/server.mjs");
await import("./scenarios/official.mjs");
