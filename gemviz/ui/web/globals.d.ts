/** Where each folder is served. components.py defines it, for loader.js alone. */
declare const FOLDERS: Record<"web" | "viewer" | "plotly", string>;
/** The address of a served file. loader.js defines it. */
declare var gemvizFile: (folder: keyof typeof FOLDERS, name: string) => string;
/** Settles when the viewer's style sheet has arrived. */
declare var gemvizStyle: Promise<unknown> | undefined;
