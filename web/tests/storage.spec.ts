// No work is lost.

import type { Page } from "@playwright/test";
import { unzipSync } from "fflate";
import { App, COIN, expect, test } from "./app";

const saved = (page: Page) => expect(page.getByText("Saved", { exact: true })).toBeVisible();

/** Writes a record as a release stored it, behind the page's back. */
function store(page: Page, record: { project: { id: string } } & Record<string, unknown>) {
  return page.evaluate(async (record) => {
    const opening = indexedDB.open("quintain");
    await new Promise((resolve) => opening.addEventListener("success", resolve));
    const writing = opening.result.transaction("projects", "readwrite");
    writing.objectStore("projects").put(record, record.project.id);
    await new Promise((resolve) => writing.addEventListener("complete", resolve));
  }, record);
}

test("a project survives a reload and a crash", async ({ app, page, context }) => {
  await app.open();
  await app.type("knight ac", "11");
  await saved(page);
  await page.reload();
  await expect(app.field("knight ac")).toHaveValue("11");
  await app.type("knight ac", "12");
  await saved(page);
  const session = await context.newCDPSession(page);
  session.send("Page.crash").catch(() => null);
  await page.waitForEvent("crash");
  const next = await new App(await context.newPage()).open();
  await expect(next.field("knight ac")).toHaveValue("12");
});

test("two tabs follow each other, and a clash keeps both versions", async ({ app, page, context }) => {
  await app.load(COIN);
  await saved(page);
  const other = await new App(await context.newPage()).open(new URL(page.url()).hash);
  await other.type("first aim", "7");
  await expect(app.field("first aim")).toHaveValue("7");
  await other.page.close();

  const project = {
    id: page.url().split("/").at(-1) ?? "",
    scenario: "x.toml",
    files: { "x.toml": 'title = "Theirs"' },
  };
  await app.field("first aim").focus();
  await store(page, { format: 1, project, revision: "unseen", modified: Date.now(), deleted: false });
  await app.type("first aim", "8");
  await expect(page.getByText("Both versions are kept")).toBeVisible();
  await app.screen("Projects");
  await expect(page.getByRole("link", { name: /Theirs|Coin duel/ })).toHaveCount(2);
});

test("a project of format 1 opens whole, and one of a later format is left alone", async ({ app, page }) => {
  await app.open();
  await app.done();
  const files = { ...COIN, "coin.toml": `exact = true\n${COIN["coin.toml"]}` };
  const project = { id: "old", scenario: "coin.toml", files };
  await store(page, { format: 1, project, revision: "a", modified: 1, deleted: false });
  await store(page, { format: 99, project: { id: "new" }, modified: 2 });
  await app.screen("Projects");
  await expect(page.getByText("saved by a newer Quintain")).toBeVisible();
  await page.getByRole("link", { name: /Coin duel/ }).click();
  await expect(app.field("first aim")).toBeVisible();
  expect(await app.winRate()).toBeCloseTo(2 / 3, 9);
});

test("deleting can be undone, also after a reload", async ({ app, page }) => {
  const listed = page.getByRole("link", { name: /Coin duel/ });
  await app.load(COIN);
  await app.screen("Projects");
  await app.button("Delete Coin duel").click();
  await expect(listed).toBeHidden();
  await app.button("Undo").click();
  await app.button("Delete Coin duel").click();
  await expect(listed).toBeHidden();
  await page.reload();
  await page.getByText("Deleted (1)").click();
  await app.button("Restore").click();
  await expect(listed).toBeVisible();
});

for (const [fault, said] of [
  ["QuotaExceededError", "storage is full"],
  ["SecurityError", "refuses to store"],
] as const) {
  test(`when the browser ${said}, the page says so and offers the zip`, async ({ app, page }) => {
    await page.addInitScript((fault) => {
      const fail = () => {
        throw new DOMException("", fault);
      };
      if (fault === "SecurityError") IDBFactory.prototype.open = fail;
      else IDBObjectStore.prototype.put = fail;
    }, fault);
    await app.open();
    await app.type("knight ac", "11");
    await expect(page.getByRole("alert")).toContainText(said);
    const files = unzipSync(await app.download(app.button("Download the zip")));
    expect(Buffer.from(files["duel.toml"] ?? []).toString()).toContain("ac = 11");
    await app.done();
  });
}
