// Every screen, wide and narrow, light and dark: axe finds nothing serious, and nothing runs off the side.
// With QUINTAIN_SCREENSHOTS set to a folder, every device is tried in both colours, and each screen is saved there.

import { AxeBuilder } from "@axe-core/playwright";
import { expect, test } from "./app";

const FOLDER = process.env.QUINTAIN_SCREENSHOTS;
const DEVICES = [
  { name: "desktop", usual: "light", viewport: { width: 1360, height: 860 }, hasTouch: false },
  { name: "tablet", usual: "", viewport: { width: 820, height: 1120 }, hasTouch: true },
  { name: "phone", usual: "dark", viewport: { width: 375, height: 740 }, hasTouch: true },
];

for (const { name: device, usual, ...options } of DEVICES) {
  for (const colorScheme of (["light", "dark"] as const).filter((scheme) => FOLDER || scheme === usual)) {
    test.describe(`${device}, ${colorScheme}`, () => {
      test.use({ ...options, colorScheme });
      test("every screen is accessible and fits", async ({ app, page }) => {
        test.slow();
        const look = async (screen: string) => {
          if (FOLDER)
            await page.screenshot({
              path: `${FOLDER}/${device}-${colorScheme}-${screen}.png`,
              animations: "disabled",
            });
          await page.evaluate(() => document.getAnimations().map((animation) => animation.finish()));
          const { violations } = await new AxeBuilder({ page }).setLegacyMode().analyze();
          const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
          expect
            .soft(
              serious.map(({ id, nodes }) => `${id}: ${nodes[0]?.html}`),
              screen,
            )
            .toEqual([]);
          const spill = await page
            .locator("main, dialog, .masthead")
            .evaluateAll((all) => all.map((part) => part.scrollWidth - part.clientWidth));
          expect.soft(Math.max(...spill), screen).toBe(0);
        };
        const dialog = async (button: string, screen: string, sign: string) => {
          await app.button(button).first().click();
          await page.getByRole("dialog").locator(sign).first().waitFor();
          await look(screen);
          await page.keyboard.press("Escape");
        };
        const results = () => (device === "desktop" ? null : app.pick("Results"));
        await app.open();
        await app.done();
        await look("opening");
        await app.pick("Set up");
        await look("setup");
        await app.field("Question").scrollIntoViewIfNeeded();
        await look("rules");
        await app.type("knight ac", "17");
        await app.done();
        await look("dial");
        await results();
        await app.button("Pin").click();
        await app.button("Undo").click();
        await app.done();
        await page.getByText("The differences", { exact: true }).waitFor();
        await look("pinned");
        await app.button("Unpin").click();
        await page.getByRole("application").first().press("ArrowRight");
        await look("results");
        await dialog("Save for print", "print", "img");
        await dialog("Blow by blow", "story", "li");
        await dialog("Take away", "exports", "h3");
        await app.pick("Text");
        await page.locator(".cm-line", { hasText: "[characters.knight]" }).click();
        await page.keyboard.press("End");
        await page.keyboard.insertText("\nskil = 2");
        await app.state("failed");
        await look("text");
        await app.screen("Dice");
        await page.getByRole("application").waitFor();
        await look("dice");
        await app.screen("Gallery");
        await app.button("Start from a spreadsheet").click();
        await look("spreadsheet");
        await app.button("Try the sample").click();
        await app.button("Start the study").waitFor();
        await look("columns");
        await page.keyboard.press("Escape");
        await look("gallery");
        await app.screen("Projects");
        await app.button(/^Delete /).waitFor();
        await look("projects");
        await app.screen("Manual");
        await app.button("Open in Dice").first().waitFor();
        await look("manual");
      });
    });
  }
}

test("the theme button shows what it switches to", async ({ app, page }) => {
  await app.open("#projects");
  const button = app.button("Switch between light and dark");
  await page.emulateMedia({ colorScheme: "dark" });
  await expect(button.locator("svg")).toHaveAttribute("data-icon", "sun");
  await button.click();
  await expect(button.locator("svg")).toHaveAttribute("data-icon", "moon");
});

test.describe("by touch", () => {
  test.use({ viewport: { width: 375, height: 740 }, hasTouch: true });
  test("a menu has the type of the button beside it", async ({ app }) => {
    await app.open();
    await app.pick("Set up");
    const size = await app.button("Wave").evaluate((button) => getComputedStyle(button).fontSize);
    await expect(app.field("Add to side b")).toHaveCSS("font-size", size);
  });
});
