import { posix } from "node:path";

/** A path in its plain form, `.` for the folder itself, or undefined if it would leave the folder. */
export function innerPath(path: string): string | undefined {
  const plain = posix.normalize(path.replaceAll("\\", "/"));
  return /^(?:\/|\.\.(?:\/|$)|[A-Za-z]:\/)|\p{Cc}/u.test(plain) ? undefined : plain.replace(/\/$/, "");
}
