import { Check, CircleAlert, Hourglass, X } from "lucide-react";
import type { ImportOptions } from "../../../api/documents";
import { Button, IconButton } from "../../../components/Button";
import { Select } from "../../../components/Field";
import { href } from "../../../routing";
import { keepPlace } from "../keepPlace";
import { dismissUpload, type Upload, upload } from "./uploads";

const OUTCOMES = {
  added: "imported",
  refreshed: "refreshed",
  unchanged: "has not changed",
  kept: "was not refreshed",
};
const ENCODINGS = {
  cp1252: "Western European",
  mac_roman: "Western (Mac)",
  cp1250: "Central European",
  cp1257: "Baltic",
  cp1254: "Turkish",
  cp1251: "Cyrillic",
  koi8_r: "Cyrillic (KOI8-R)",
  cp1253: "Greek",
  cp1255: "Hebrew",
  cp1256: "Arabic",
  cp874: "Thai",
  cp932: "Japanese (Shift JIS)",
  euc_jp: "Japanese (EUC)",
  gb18030: "Chinese, simplified",
  cp950: "Chinese, traditional",
  cp949: "Korean",
};

export function UploadRow({ upload: { id, file, options, result, error } }: { upload: Upload }) {
  const kept = result?.outcome === "kept";
  const isText = result?.document.format === "text" || result?.document.format === "markdown";
  const doubtful = !kept && (options.encoding || (isText && result?.notice));
  const Icon = error || kept ? CircleAlert : result ? Check : Hourglass;

  function again(changed: ImportOptions) {
    dismissUpload(id);
    upload(file, { ...options, source: result?.document.source ?? options.source, ...changed });
  }

  return (
    <li className="upload" data-tone={error ? "failed" : kept ? "kept" : result && "done"}>
      <Icon />
      <div>
        {result ? (
          <p>
            <a href={href("brain", result.document.path)}>{file.name}</a> {OUTCOMES[result.outcome]}.{" "}
            <span>{result.notice}</span>
          </p>
        ) : (
          <p>{error ?? `Reading ${file.name}…`}</p>
        )}
        {kept && <Button onClick={() => again({ beside: true })}>Import beside it</Button>}
        {doubtful && (result || error) && (
          <Select
            label="Read it in another encoding"
            value=""
            onChange={(event) => again({ encoding: event.target.value })}
          >
            <option value="">Read it as…</option>
            {Object.entries(ENCODINGS).map(([encoding, name]) => (
              <option key={encoding} value={encoding}>
                {name}
              </option>
            ))}
          </Select>
        )}
      </div>
      {(result || error) && (
        <IconButton
          icon={X}
          label={`Dismiss ${file.name}`}
          onClick={(event) => {
            keepPlace(event.currentTarget);
            dismissUpload(id);
          }}
        />
      )}
    </li>
  );
}
