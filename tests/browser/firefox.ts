// What it takes to run the same tests in a stock Firefox, which Playwright drives over WebDriver BiDi.
//
// This reaches into Playwright, so look at it again when that is updated.

import type { Browser, Page, TestInfo } from "@playwright/test";

interface Message {
  method?: string;
  params: { url?: string; download?: string };
}

interface Session {
  send(method: string, parameters: { userContexts?: string[] }): Promise<unknown>;
  connection: { _transport: { onmessage(message: Message): void } };
}

function sessionOf(browser: Browser): Session {
  const { _connection } = browser as unknown as { _connection: { toImpl(it: Browser): { _browserSession: Session } } };
  return _connection.toImpl(browser)._browserSession;
}

/**
 * Playwright sets the colour scheme of every new context, with a command that Firefox ESR does not have yet, and has no
 * option to leave it out. The scheme is light as it is.
 */
function keepDefaultColourScheme(session: Session): void {
  const send = session.send.bind(session);
  session.send = async (method, parameters) =>
    method === "emulation.setMediaFeaturesOverride" && parameters.userContexts ? {} : send(method, parameters);
}

/** Playwright passes over a download with no id, and Firefox ESR gives none. Each blob has an address of its own. */
function identifyDownloads({ connection: { _transport: transport } }: Session): void {
  const receive = transport.onmessage;
  transport.onmessage = (message) => {
    if (message.method?.startsWith("browsingContext.download")) message.params.download ??= message.params.url;
    receive(message);
  };
}

/** Playwright inserts text by changing the document, so a field sends no `change`, and the editor gains a line. */
function insertTextAsTyped(): void {
  const insert = (text: string): Element | undefined => {
    // It goes on in the frame that it is given.
    if (document.activeElement instanceof HTMLIFrameElement) return document.activeElement;
    document.execCommand("insertText", false, text);
  };
  Object.defineProperty(window, "__pw_bidiInsertText", { get: () => insert, set: () => {} });
}

export function adaptBrowser(browser: Browser): void {
  keepDefaultColourScheme(sessionOf(browser));
  identifyDownloads(sessionOf(browser));
  const newContext = browser.newContext.bind(browser);
  browser.newContext = async (options) => {
    const context = await newContext(options);
    await context.addInitScript(insertTextAsTyped);
    return context;
  };
}

/** Skips a test when it asks for something that the driver lacks. */
export function skipWhatIsLacking(page: Page, hasTouch: boolean, info: TestInfo): void {
  info.skip(hasTouch, "Playwright cannot tap in Firefox");
  page.emulateMedia = async (media) => info.skip(media?.colorScheme !== "light", "Firefox cannot emulate media");
  const press = page.keyboard.press.bind(page.keyboard);
  page.keyboard.press = async (key, options) => {
    await press(key, options);
    const hasLeft = key.endsWith("Tab") && !(await page.evaluate(() => document.hasFocus()));
    info.skip(hasLeft, "Tab has led past the end of the page to Firefox's own controls, where Playwright cannot follow");
  };
}
