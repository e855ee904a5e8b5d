// The renderer's public names. docs/embedding.md explains them.

export { h } from "./dom.js";
export { fillArgs, fillPrompt } from "./placeholders.js";
export { registry } from "./registry.js";
export { select } from "./select.js";
export { View } from "./view.js";
