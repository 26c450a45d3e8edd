import "./styles.css";
import { QueryClientProvider } from "@tanstack/react-query";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { queryClient } from "./api/client";
import BrainPanel from "./panels/brain/BrainPanel";

createRoot(document.getElementById("root") as HTMLElement).render(
  <StrictMode>
    <QueryClientProvider client={queryClient}>
      <main style={{ position: "relative", display: "flex", flexDirection: "column", height: "100dvh" }}>
        <BrainPanel />
      </main>
    </QueryClientProvider>
  </StrictMode>,
);
