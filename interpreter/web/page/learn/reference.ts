// The words of one dialect, by topic or by search.

import type { HelpEntry, Topic } from "../core/protocol";
import { make } from "../dom";
import { withCode } from "../play/findings";

export function helpEntry({ form, meaning }: HelpEntry): HTMLElement {
  return make("p", "entry", make("b", "", ...withCode(form)), " ", ...withCode(meaning));
}

export function showTopic({ title, example, entries }: Topic, dialect: string): HTMLElement[] {
  const code = example === null ? [] : [make("pre", "", make("code", "", example))];
  for (const block of code) Object.assign(block.dataset, { example, dialect });
  return [make("h2", "", title), ...code, ...entries.map(helpEntry)];
}

/** The entries that have the start of each word of the query, first those with it in their form. */
export function search(topics: Topic[], query: string): HTMLElement[] {
  const words = (text: string): string[] => text.toLowerCase().match(/[\p{L}\d]+|[^\s`]/gu) ?? [];
  const has = (text: string, isWhole: boolean): boolean =>
    words(query).every((wanted) =>
      words(text).some((word) => (isWhole ? word === wanted : word.startsWith(wanted))),
    );
  const found = topics.flatMap(({ title, entries }) =>
    entries.flatMap((entry) => {
      const all = `${entry.form} ${entry.meaning}`;
      const tests = [has(entry.form, true), has(entry.form, false), has(all, false)];
      const rank = [...tests, has(`${title} ${all}`, false)].indexOf(true);
      return rank < 0 ? [] : [{ rank, entry }];
    }),
  );
  found.sort((a, b) => a.rank - b.rank);
  return found.map(({ entry }) => helpEntry(entry));
}
