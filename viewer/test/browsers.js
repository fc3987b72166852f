// Start Chromium or Firefox, headless and able to draw WebGL without a graphics card.
import { basename } from "node:path";
import puppeteer from "puppeteer-core";

/** Puppeteer's own defaults turn off the updates and other background networking of both. */
export function launch(executablePath, { args = [], ...options } = {}) {
  if (basename(executablePath).startsWith("firefox")) {
    return puppeteer.launch({ browser: "firefox", executablePath, args, ...options });
  }
  const flags = ["--disable-quic", "--disable-component-update", "--enable-unsafe-swiftshader"];
  if (process.getuid?.() === 0) flags.push("--no-sandbox"); // it will not start as root without this
  return puppeteer.launch({ executablePath, args: [...flags, ...args], ...options });
}
