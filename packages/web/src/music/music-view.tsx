import type { VNode } from "preact";
import { listProviders } from "../api/routes.ts";
import { useLoaded } from "../hooks/use-loaded.ts";
import type { Kept } from "../kept.ts";
import { OnceLoaded } from "../parts/states.tsx";
import { Title } from "../parts/title.tsx";
import { MusicForm } from "./music-form.tsx";
import { Providers, usableModels } from "./providers.tsx";

export function MusicView({ kept }: { kept: Kept }): VNode {
  const loaded = useLoaded(({ signal }) => listProviders(signal), []);
  return (
    <div class="narrow stack loose">
      <div class="intro">
        <Title text="Ask for music" />
        <p>Describe a track, and a provider composes it. That takes up to a few minutes.</p>
      </div>
      <OnceLoaded loaded={loaded}>
        {(list) =>
          usableModels(list).length > 0 ? (
            <>
              <MusicForm kept={kept} models={usableModels(list)} />
              <details class="raw">
                <summary>Providers</summary>
                <div class="card padded">
                  <Providers providers={list.providers} />
                </div>
              </details>
            </>
          ) : (
            <section class="card padded stack">
              <h2>Music needs a provider</h2>
              <p class="muted">Set up any one of these where the server runs, and start the server again.</p>
              <Providers providers={list.providers} />
            </section>
          )
        }
      </OnceLoaded>
    </div>
  );
}
