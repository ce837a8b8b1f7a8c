// Links WESL modules with the language's own tool.

import { link } from "wesl";

/** The WGSL of the module at `root`, which is one of the `files`, or else the linker's error. */
export async function linked(
  files: Record<string, string>,
  root: string,
): Promise<{ wgsl: string } | { error: string }> {
  try {
    return { wgsl: (await link({ weslSrc: files, rootModuleName: root })).dest };
  } catch (error) {
    return { error: String(error) };
  }
}
