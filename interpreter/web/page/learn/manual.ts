// The Learn view: the tutorials, the reference and the manual, whose examples run with a click.

import { carriedText } from "../carried";
import type { Topic } from "../core/protocol";
import { button, byId, make, onClick } from "../dom";
import { latest, useTool } from "../write/tools";
import { search, showTopic } from "./reference";

/** A file of docs/, as ../../manual.ts renders it. */
export interface Chapter {
  file: string;
  title: string;
  isTutorial: boolean;
  html: string;
}

const INTRODUCTION =
  "Run puts an example in the editor and starts it. Change it, and it becomes a program of your " +
  "own. Where a page says to run the retrobasic command on a file, press Run.";

export class Manual {
  private readonly article = byId("article", HTMLElement);
  private readonly query = byId("search", HTMLInputElement);
  private readonly dialect = byId("manual-dialect", HTMLSelectElement);
  private chapters: Chapter[] = [];
  private topics: Topic[] = [];
  private followed = "extended";
  private isStarted = false;
  /** What shows when there is no query. */
  private place: () => Node[] = () => this.contents();

  constructor(
    dialects: string[],
    private readonly run: (text: string, dialect: string) => void,
  ) {
    this.dialect.append(...dialects.map((name) => new Option(name)));
    this.dialect.value = this.followed;
    this.dialect.onchange = (): void => {
      this.place = (): Node[] => this.contents();
      this.load();
    };
    this.query.oninput = (): void => this.render();
    onClick("contents", () => this.go(() => this.contents()));
  }

  show(): void {
    if (!this.isStarted) this.load();
    this.isStarted = true;
  }

  /** Turns to the dialect of the program, when that changes. */
  follow(dialect: string): void {
    if (dialect === this.followed) return;
    this.followed = this.dialect.value = dialect;
    if (this.isStarted) this.load();
  }

  private readonly load = latest("explained", async () => {
    if (this.chapters.length === 0) {
      this.chapters = JSON.parse(await carriedText("chapters")) as Chapter[];
    }
    this.topics = await useTool("reference", { dialect: this.dialect.value });
    const { scrollTop } = this.article;
    this.render();
    this.article.scrollTop = scrollTop;
  });

  private go(place: () => Node[]): void {
    [this.place, this.query.value] = [place, ""];
    this.render();
    this.article.focus();
  }

  private render(): void {
    const query = this.query.value.trim();
    const nodes = query === "" ? this.place() : search(this.topics, query);
    const nothing = make("p", "", `Nothing in ${this.dialect.value} matches that.`);
    this.article.replaceChildren(...(nodes.length > 0 ? nodes : [nothing]));
    this.article.scrollTop = 0;
    for (const block of this.article.querySelectorAll<HTMLElement>("[data-example]")) {
      const { example = "", dialect = "", label = "Run" } = block.dataset;
      const run = button("main", label, () => this.run(example, dialect));
      run.ariaLabel = label === "Run" ? "Run this example" : label;
      block.after(run);
    }
    for (const link of this.article.querySelectorAll("a")) {
      link.onclick = (event): void => {
        event.preventDefault();
        const [file, anchor] = (link.getAttribute("href") ?? "").split("#");
        const chapter = this.chapters.find((chapter) => chapter.file === file);
        if (chapter) this.go(() => read(chapter));
        this.article.querySelector(`[data-anchor="${anchor ?? ""}"]`)?.scrollIntoView();
      };
    }
  }

  private contents(): Node[] {
    const item = (title: string, place: () => Node[]): HTMLElement =>
      make(
        "li",
        "",
        button("place", title, () => this.go(place)),
      );
    const chapters = (areTutorials: boolean): HTMLElement[] =>
      this.chapters
        .filter((chapter) => chapter.isTutorial === areTutorials)
        .map((chapter) => item(chapter.title, () => read(chapter)));
    const topics = this.topics.map(({ title }) => item(title, () => this.topic(title)));
    return [
      make("p", "", INTRODUCTION),
      make("h2", "", "Tutorials"),
      make("ul", "contents", ...chapters(true)),
      make("h2", "", `The words of ${this.dialect.value}`),
      make("ul", "contents", ...topics),
      make("h2", "", "The manual"),
      make("ul", "contents", ...chapters(false)),
    ];
  }

  /** The dialect may have changed since the topic was chosen. */
  private topic(title: string): Node[] {
    const topic = this.topics.find((topic) => topic.title === title);
    return topic ? showTopic(topic, this.dialect.value) : this.contents();
  }
}

/** The only HTML that the page parses. It is the project's own. */
function read(chapter: Chapter): Node[] {
  return [...new DOMParser().parseFromString(chapter.html, "text/html").body.childNodes];
}
