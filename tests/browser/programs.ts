import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

/** The program that a variable of the environment names, or else the first of these on the path. */
export function findProgram(variable: string, names: string[]): string | undefined {
  const folders = (process.env.PATH ?? "").split(delimiter);
  return process.env[variable] ?? folders.flatMap((folder) => names.map((name) => join(folder, name))).find(existsSync);
}
