import { Command } from "../components/Command";

const LOCAL = /^https?:\/\/(localhost|127\.[\d.]+|\[::1\])[:/]/;

export function FreshLink({ url }: { url: string }) {
  return (
    <div className="fresh-link">
      <Command label="Copy link">{url}</Command>
      <p>Copy it now. The server does not keep it, so later you can only replace it.</p>
      {LOCAL.test(url) && (
        <p>
          This address works only on this machine. Set <code>ARMILLARY_PUBLIC_URL</code> to one that your
          guest can reach.
        </p>
      )}
    </div>
  );
}
