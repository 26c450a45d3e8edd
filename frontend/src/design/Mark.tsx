/** Armillary's mark: a meridian, an ecliptic and an axis around one body. */
export function Mark({ size = 34 }: { size?: number }) {
  return (
    <svg
      width={size}
      height={size}
      viewBox="-16 -16 32 32"
      fill="none"
      stroke="currentColor"
      aria-hidden="true"
    >
      <g transform="rotate(-24)">
        <circle r="12" />
        <ellipse rx="12" ry="4.8" />
        <path d="M0-15.5V-7M0 7V15.5" strokeLinecap="round" />
        <circle r="2.3" fill="currentColor" stroke="none" />
      </g>
    </svg>
  );
}
