// Colours for the lines in sight. Tokens are told apart by shape alone: in IR, every bare word is a keyword.

import { type Extension, type Range, RangeSetBuilder } from "@codemirror/state";
import { Decoration, type DecorationSet, type EditorView, ViewPlugin, type ViewUpdate } from "@codemirror/view";

/** A token's class is the name of the group that matched it. */
function tokens(groups: Record<string, RegExp>): RegExp {
  const named = Object.entries(groups).map(([name, { source }]) => `(?<${name}>${source})`);
  return new RegExp(named.join("|"), "g");
}

export const IR = tokens({
  comment: /;.*|^\s*\/\/.*/,
  label: /^\s*(?:[-\w$.]+|"[^"]*"):/,
  string: /c?"[^"]*"/,
  local: /%(?:[-\w$.]+|"[^"]*")/,
  global: /[@$](?:[-\w$.]+|"[^"]*")/,
  meta: /[!#^][-\w$.]*/,
  vector: /<(?:vscale x )?\d+ x \w+>/,
  type: /\b(?:[ib]\d+|ptr|void|half|bfloat|float|double|fp128|x86_\w+80|ppc_fp128|label|token|metadata|vscale|x)\b/,
  number: /-?\b(?:[usf]?0x\w+|\d+(?:\.\d*(?:e[-+]?\d+)?)?)|\b(?:true|false|null|none|undef|poison|zeroinitializer)\b/,
  opcode: /(?<=^\s{0,16}(?:\S{1,200} = )?(?:\w{0,4}tail )?)[a-z]\w*/,
  keyword: /[A-Za-z_]\w*/,
});

/** Assembly, MLIR and whatever else a recording holds. */
const PLAIN = tokens({
  comment: /(?:;|\/\/|(?<!\S)#(?!\S)).*/,
  label: /^[-\w$.]+:/,
  string: /"[^"]*"/,
  local: /%[-\w$.]+/,
  number: /(?<![\w.])(?:0x\w+|\d+)\b/,
});

const PATTERN = tokens({ regex: /\{\{.*?\}\}+/, variable: /\[\[(?!\[).*?\]\]+/ });

/** Past this column a line is generated data, which is not worth colouring. */
const MAX_COLUMN = 2000;

const LIT_KEYWORDS = "RUN|REQUIRES|UNSUPPORTED|XFAIL|DEFINE|REDEFINE";
const SUFFIXES = String.raw`(?:-(?:NEXT|SAME|NOT|DAG|LABEL|EMPTY|COUNT-\d+))?(?:\{LITERAL\})?`;

type Emit = (from: number, to: number, name: string) => void;

export function scan(text: string, from: number, pattern: RegExp, emit: Emit): void {
  for (const match of text.matchAll(pattern)) {
    const [name] = Object.entries(match.groups!).find(([, matched]) => matched !== undefined)!;
    emit(from + match.index, from + match.index + match[0].length, name);
  }
}

/** Only the prefixes in use are coloured, so a directive that FileCheck would ignore looks like a comment. */
function directivePattern(prefixes: string[]): RegExp {
  const names = prefixes.filter((prefix) => /^[-\w]+$/.test(prefix)).join("|") || "(?!)";
  return new RegExp(String.raw`(?<![-\w])(?:(COM)|(${LIT_KEYWORDS})|(?:${names})${SUFFIXES}):`);
}

function colourLine(text: string, code: RegExp, directive: RegExp, emit: Emit): void {
  const found = directive.exec(text);
  if (!found || found[1]) return scan(text, 0, code, emit);
  const end = found.index + found[0].length;
  scan(text.slice(0, found.index), 0, code, emit);
  emit(found.index, end, found[2] ? "run" : "directive");
  if (!found[2]) scan(text.slice(end), end, PATTERN, emit);
}

export function colours(isIr: boolean, prefixes: string[]): Extension {
  const directive = directivePattern(prefixes);
  const colour = (text: string) => {
    const marks: Range<Decoration>[] = [];
    const emit: Emit = (from, to, name) => marks.push(Decoration.mark({ class: `t-${name}` }).range(from, to));
    colourLine(text, isIr ? IR : PLAIN, directive, emit);
    return marks;
  };
  // A keystroke changes one of the lines that were in sight before it.
  let known = new Map<string, Range<Decoration>[]>();
  const build = (view: EditorView) => {
    const [builder, old] = [new RangeSetBuilder<Decoration>(), known];
    known = new Map();
    for (const block of view.viewportLineBlocks) {
      const line = view.state.doc.lineAt(block.from);
      const text = line.text.slice(0, MAX_COLUMN);
      const marks = old.get(text) ?? colour(text);
      known.set(text, marks);
      for (const { from, to, value } of marks) builder.add(line.from + from, line.from + to, value);
    }
    return builder.finish();
  };
  return ViewPlugin.define(
    (view): { marks: DecorationSet; update(update: ViewUpdate): void } => ({
      marks: build(view),
      update(update) {
        if (update.docChanged || update.viewportChanged) this.marks = build(update.view);
      },
    }),
    { decorations: (plugin) => plugin.marks },
  );
}
