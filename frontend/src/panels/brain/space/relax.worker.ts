import { relax, type Swarm } from "./relax";

self.onmessage = ({ data }: MessageEvent<Swarm[]>) => self.postMessage(data.map(relax));
