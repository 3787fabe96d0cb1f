// Renders the pages of docs/ that the Learn view holds.

import { readFileSync } from "node:fs";
import { Marked, type Tokens } from "marked";
import type { Chapter } from "./page/learn/manual";

const TUTORIALS = ["writing-games.md", "action-games.md", "porting.md"];
const OTHERS = [
  "extended.md",
  "qbasic.md",
  "language.md",
  "microsoft.md",
  "dialects.md",
  "games.md",
  "playground.md",
];
const FILES = [...TUTORIALS, ...OTHERS];

function escape(text: string): string {
  return text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** Applies a tutorial's `diff` block, in which `...` skips to another place. */
function patch(program: string, diff: string): string {
  for (const hunk of diff.split(/\n\.\.\.\n/)) {
    const side = (mark: string): string => {
      const lines = hunk.split("\n").filter((line) => [" ", mark].includes(line.charAt(0)));
      return `${lines.map((line) => `\n${line.slice(1)}`).join("")}\n`;
    };
    if (!program.includes(side("-"))) throw new Error(`this does not fit its program:\n${hunk}`);
    program = program.replace(side("-"), () => side("+"));
  }
  return program;
}

/** The program after each numbered step of a tutorial, by the step's last block of code. */
function steps(markdown: string): Map<string, string> {
  const programs = new Map<string, string>();
  let program = "";
  for (const section of markdown.split("\n## ").filter((text) => /^\d/.test(text))) {
    const blocks = [...section.matchAll(/^```(basic|diff)\n(.*?)\n```$/gms)];
    for (const [, language, code = ""] of blocks) {
      program = language === "diff" ? patch(program, code) : `${program}\n${code}\n`.trimStart();
    }
    for (const [, , code = ""] of blocks) programs.set(code, "");
    programs.set(blocks.at(-1)?.[2] ?? "", program);
  }
  return programs;
}

function render(file: string, dialects: string[]): Chapter {
  const markdown = readFileSync(`../../docs/${file}`, "utf8");
  const programs = steps(markdown);
  // Under a heading that is a dialect's name, the examples are in that dialect.
  let dialect = "";

  function code({ text, lang }: Tokens.Code): string {
    const step = programs.get(text);
    const example = step ?? (lang === "basic" ? `${text}\n` : "");
    const label = step ? ' data-label="Run this step"' : "";
    const data = example && ` data-example="${escape(example)}" data-dialect="${dialect}"${label}`;
    const lines = text.split("\n").map((line) => {
      const tag = lang === "diff" ? { "+": "ins", "-": "del" }[line.charAt(0)] : undefined;
      return tag ? `<${tag}>${escape(line)}</${tag}>` : escape(line);
    });
    return `<pre${data}><code>${lines.join("\n")}</code></pre>`;
  }

  const marked = new Marked({
    renderer: {
      code,
      image: () => "",
      html: ({ text }) => escape(text),
      heading({ text, tokens, depth }): string {
        if (depth === 2) dialect = dialects.includes(text) ? text : "";
        const anchor = text
          .toLowerCase()
          .replace(/[^\w -]/g, "")
          .replaceAll(" ", "-");
        const tag = `h${depth + 1}`;
        return `<${tag} data-anchor="${anchor}">${this.parser.parseInline(tokens)}</${tag}>`;
      },
      link({ href, tokens }): string {
        const [text, target] = [this.parser.parseInline(tokens), href.replace(/^#/, `${file}#`)];
        const isHeld = FILES.includes(target.replace(/#.*/, ""));
        return isHeld ? `<a href="${escape(target)}">${text}</a>` : text;
      },
    },
  });
  const title = /^# (.*)/.exec(markdown)?.[1] ?? file;
  const html = marked.parse(markdown, { async: false });
  return { file, title, isTutorial: TUTORIALS.includes(file), html };
}

export function chapters(dialects: string[]): Chapter[] {
  return FILES.map((file) => render(file, dialects));
}
