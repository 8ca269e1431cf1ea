// The part of the generated carom.js that the page uses.
export default function start(options: { module_or_path: Response }): Promise<unknown>;
