import react from "@vitejs/plugin-react";
import { defineConfig } from "vitest/config";

const target = process.env.ARMILLARY_DEV_GATEWAY ?? "http://127.0.0.1:4321";
// The gateway compares Origin with Host on writes, so the proxy must leave Host alone.
const gateway = { target, changeOrigin: false };

const outDir = process.env.ARMILLARY_DASHBOARD_OUT ?? "../services/armillary/dashboard";
// The guest's page is a build of its own, so that it needs no file outside /share/.
const GUEST = { base: "/share/", publicDir: false } as const;
const GUEST_BUILD = { outDir: `${outDir}/share`, rolldownOptions: { input: "guest.html" } };

export default defineConfig(({ mode }) => ({
  plugins: [react()],
  ...(mode === "guest" && GUEST),
  build: {
    outDir,
    emptyOutDir: true,
    // The content security policy refuses data: URLs.
    assetsInlineLimit: 0,
    ...(mode === "guest" && GUEST_BUILD),
  },
  worker: { format: "es" },
  server: { proxy: { "/api": gateway, "/events": gateway, "/share/": gateway } },
  test: { include: ["src/**/*.test.ts"] },
}));
