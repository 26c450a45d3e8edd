/** The small orbit drawing of the loading, empty and error states. */
export function Rings({ mood }: { mood: "loading" | "empty" | "error" }) {
  return (
    <svg className={`rings rings-${mood}`} viewBox="-60 -60 120 120" aria-hidden="true">
      <circle className="rings-scale" r="56" pathLength="72" />
      <circle className="rings-orbit" r="52" />
      <circle className="rings-orbit rings-middle" r="36" pathLength="100" />
      <circle className="rings-orbit" r="20" />
      <circle className="rings-core" r="4.5" />
      <circle className="rings-body rings-inner" cx="14.1" cy="-14.1" r="2.2" />
      <circle className="rings-body rings-outer" cx="-31.2" cy="18" r="2.8" />
    </svg>
  );
}
