export function Meter({
  label,
  value,
  max,
  tone,
}: {
  label: string;
  value: number;
  max: number;
  tone: "live" | "accent";
}) {
  return <progress className={`meter meter-${tone}`} aria-label={label} value={value} max={max} />;
}
