import react from "@vitejs/plugin-react";
import { defineConfig } from "vitest/config";

const target = process.env.ARMILLARY_DEV_GATEWAY ?? "http://127.0.0.1:4321";
// The gateway compares Origin with Host on writes, so the proxy must leave Host alone.
const gateway = { target, changeOrigin: false };

export default defineConfig({
  plugins: [react()],
  build: {
    outDir: process.env.ARMILLARY_DASHBOARD_OUT ?? "../services/armillary/dashboard",
    emptyOutDir: true,
    // The content security policy refuses data: URLs.
    assetsInlineLimit: 0,
  },
  worker: { format: "es" },
  server: { proxy: { "/api": gateway, "/events": gateway } },
  test: { include: ["src/**/*.test.ts"] },
});
