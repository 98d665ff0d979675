import { expect, test } from "vitest";
import { exactText, tidy } from "./words.ts";

test("words are the same with a BOM and CRLF, and are refused in another encoding", () => {
  expect(tidy(exactText(Buffer.from("\ufeff\r\n£90\r\nor less\r\n"), "it"))).toBe("£90\nor less");
  for (const encoding of ["latin1", "utf16le"])
    expect(() => exactText(Buffer.from("£90", encoding), "it")).toThrow("it is not UTF-8");
});
