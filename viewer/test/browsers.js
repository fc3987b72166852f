// Start Chromium or Firefox, headless and able to draw WebGL without a graphics card.
import { basename } from "node:path";
import puppeteer from "puppeteer-core";

/** Neither looks up any host, so pages come from files or from 127.0.0.1. On Linux, Firefox needs a DISPLAY. */
export function launch(executablePath, { args = [], downloads, ...options } = {}) {
  if (basename(executablePath).startsWith("firefox")) {
    const extraPrefsFirefox = {
      "network.dns.disabled": true,
      "dom.events.testing.asyncClipboard": true, // so that a test can fill the clipboard
      "webgl.force-enabled": true,
      "browser.download.alwaysOpenPanel": false,
      ...(downloads && { "browser.download.folderList": 2, "browser.download.dir": downloads }),
    };
    return puppeteer.launch({ browser: "firefox", executablePath, args, extraPrefsFirefox, ...options });
  }
  const flags = [
    "--disable-quic",
    "--disable-component-update",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
    "--enable-unsafe-swiftshader",
  ];
  if (process.getuid?.() === 0) flags.push("--no-sandbox"); // it will not start as root without this
  const downloadBehavior = downloads && { policy: "allow", downloadPath: downloads };
  return puppeteer.launch({ executablePath, args: [...flags, ...args], downloadBehavior, ...options });
}
