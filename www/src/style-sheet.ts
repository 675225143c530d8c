// CodeMirror writes its rules into a <style> element, which the content security policy forbids.
// This gives it a constructed style sheet instead, in a layer, so that the page's own rules outweigh it.

import { StyleModule } from "style-mod";

const sheet = new CSSStyleSheet();
document.adoptedStyleSheets = [sheet];

const mounted = new Set<StyleModule>();

StyleModule.mount = (_root, modules) => {
  const known = mounted.size;
  for (const module of [modules].flat()) mounted.add(module);
  if (mounted.size > known) sheet.replaceSync(`@layer { ${[...mounted].map((module) => module.getRules()).join("\n")} }`);
};
