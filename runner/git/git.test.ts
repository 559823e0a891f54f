import { expect, test } from "vitest";
import { publicAddresses } from "./git.ts";

test("git is held to a host's public addresses", () => {
  expect(publicAddresses("git.example.com", ["10.0.0.1", "93.184.216.34", "2606:2800::1"])).toBe(
    "93.184.216.34,[2606:2800::1]",
  );
});

test.each(["127.0.0.1", "192.168.1.1", "169.254.0.1", "::1", "::ffff:10.0.0.1", "fd00::1"])(
  "a name that leads to %s is refused",
  (address) => {
    expect(() => publicAddresses("git.example.com", [address])).toThrow("leads to a private address");
  },
);
