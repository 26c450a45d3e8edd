import { ScrollText } from "lucide-react";
import { filtersOn, type Search, useSessionSearch } from "../../api/search";
import { Age } from "../../components/Age";
import { href } from "../../routing";
import { Highlighted } from "../Highlighted";
import type { Section } from "../section";

/** The filters are about notes, so with one on, sessions are left out. */
const sought = (search: Search) => (filtersOn(search) ? "" : search.text.trimStart());

export function useSessionHits(typed: Search, settled: Search): Section {
  const { data, error, isPlaceholderData } = useSessionSearch(sought(settled));
  const label = "Sessions";
  if (!sought(typed)) return { label, options: [] };
  return {
    label,
    stale: typed !== settled || isPlaceholderData,
    remark: error && `Sessions could not be searched. ${error.message}`,
    options: (data?.hits ?? []).map((hit) => ({
      key: hit.sessionId,
      href: href("sessions", hit.sessionId, { step: hit.step }),
      content: (
        <>
          <ScrollText />
          <span className="hit">
            <span className="hit-head">
              <strong className="truncate">
                {hit.project ?? hit.source}
                <span> › {hit.kind}</span>
              </strong>
              <small className="truncate">
                {hit.host} · <Age since={hit.at} /> ago
              </small>
            </span>
            <span className="hit-snippet">
              <Highlighted text={hit.snippet} ranges={hit.highlights} />
            </span>
          </span>
        </>
      ),
    })),
  };
}
