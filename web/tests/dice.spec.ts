import { expect, test } from "./app";

test("dice are answered side by side as they are typed, and read back in words", async ({ app, page }) => {
  await app.open("#dice");
  await app.field("Expression 1").fill("2d6");
  await app.field("Expression 2").fill("2d20kh1");
  // 6 of 36, and 13 of 400.
  await expect(page.getByRole("row", { name: "7 16.67% 3.25%", exact: true })).toBeVisible();
  await expect(page.getByText("Mean 13.825")).toBeVisible();
  await expect(page.locator(".reading").last()).toContainText(/highest/);
  await app.pick("At least");
  await expect(page.getByRole("row", { name: "11 8.33% 75.00%", exact: true })).toBeVisible();
  const svg = async () => {
    await app.button("Save for print").click();
    return (await app.download(app.button("SVG"))).toString();
  };
  expect(await svg()).toContain("2d20kh1");
});

test("a mistake gets its remedy, leaves the other curves, and is there after a reload", async ({
  app,
  page,
}) => {
  await app.open("#dice");
  await app.field("Expression 2").fill("higest(3d6)");
  await expect(page.locator(".notice.error")).toContainText("highest");
  await expect(page.getByRole("img", { name: /3d6/ })).toBeVisible();
  await page.reload();
  await expect(app.field("Expression 2")).toHaveValue("higest(3d6)");
});

test("a figure can be read by pointer and by keyboard", async ({ app, page }) => {
  await app.open("#dice/d4");
  const figure = page.getByRole("application", { name: /d4/ });
  await figure.press("ArrowRight");
  await expect(page.locator(".tip")).toContainText("25");
  const box = await page.locator(".mark").boundingBox();
  await figure.press("Escape");
  await expect(page.locator(".tip")).toBeHidden();
  await page.mouse.move((box?.x ?? 0) + 2, (box?.y ?? 0) + 2);
  await expect(page.locator(".tip")).toContainText("25");
});

test("steps are numbered if one names another, and only dice of one's own are missed", async ({
  app,
  page,
}) => {
  await app.open("#dice/2d4%2B6");
  await expect(page.locator(".reading")).toContainText("(1) Roll 2 dice");
  await expect(app.button("Undo")).toHaveCount(0);
  await app.field("Expression 1").fill("d12");
  await app.open("#dice/d4");
  await app.button("Undo").click();
  await expect(app.field("Expression 1")).toHaveValue("d12");
});
