// What build.ts packs into the page.

export interface Page {
  name: string;
  /** Markdown. */
  text: string;
}

declare const SHIPPED: { studies: Record<string, string>; pages: Page[] };

export const { studies, pages } = SHIPPED;
