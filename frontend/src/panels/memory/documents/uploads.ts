import { type Imported, type ImportOptions, importDocument } from "../../../api/documents";
import { createStore } from "../../../store";

export interface Upload {
  id: number;
  file: File;
  options: ImportOptions;
  /** Neither is there while it waits or is read. */
  result?: Imported;
  error?: string;
}

/** The server's own limit. A browser shows no reply that comes while it is still sending. */
export const MAX_MIB = 50;

/** They go on, and their outcomes stay, when the view is left. */
export const uploads = createStore<readonly Upload[]>([]);

let queue = Promise.resolve();
let made = 0;

export const dismissUpload = (id: number) => uploads.set(uploads.get().filter((each) => each.id !== id));

async function send({ file, options }: Upload): Promise<Imported> {
  const refuse = (reason: string) => new Error(`Cannot import ${file.name}: ${reason}.`);
  if (file.size > MAX_MIB << 20) throw refuse(`it is larger than ${MAX_MIB} MiB. Split or compress it`);
  // Otherwise a dropped folder would look like a server out of reach.
  await file
    .arrayBuffer()
    .catch(() => Promise.reject(refuse("it is a folder, or has changed since you chose it")));
  return importDocument(file, options);
}

/** One at a time, in the order given. */
export function upload(file: File, options: ImportOptions = {}): void {
  const added: Upload = { id: made++, file, options };
  uploads.set([...uploads.get(), added]);
  const end = (outcome: Partial<Upload>) =>
    uploads.set(uploads.get().map((each) => (each === added ? { ...added, ...outcome } : each)));
  queue = queue.then(() =>
    send(added).then(
      (result) => end({ result }),
      (error: Error) => end({ error: error.message }),
    ),
  );
}
