// Opens a replay, or says what is wrong and what can be done about it.
import { useState } from "preact/hooks";
import { isBarred, Refusal, sentenceOf } from "../net/api";
import { identify } from "../net/identify";
import { holdAccount, useAccount } from "../shell/account";
import { ConnectionBanner, Failure, Notice } from "../shell/notice";
import { keepToken, keptToken } from "../shell/tab-token";
import { TokenForm } from "../shell/token-form";
import { FilePicker } from "./file-picker";
import { ReplayScreen } from "./replay-screen";
import { useRecording } from "./use-recording";

interface Props {
  query: URLSearchParams;
  file: File | undefined;
  token: string | undefined;
  onFile: (file: File) => void;
}

export function ReplayPage({ query, file, token, onFile }: Props) {
  const src = query.get("src") ?? undefined;
  const key = useAccount()?.key;
  const [typed, setTyped] = useState<{ src: string; token: string }>();
  const isTyped = src !== undefined && typed?.src === src;
  const ownToken = isTyped ? typed.token : ((src && keptToken(src)) ?? key);
  const { recording, rerun, share, failure, isLost } = useRecording(src ?? file, ownToken, token);
  if (recording) return <ReplayScreen {...{ recording, rerun, query }} />;
  if ((src ?? file) && !failure) {
    return (
      <Notice title="Opening the replay">
        <progress aria-label="Unpacked" value={share ?? 0} />
        <ConnectionBanner isLost={isLost} />
      </Notice>
    );
  }

  const refusal = failure instanceof Refusal ? failure : undefined;
  if (src && refusal && isBarred(refusal)) {
    const take = async (text: string) => {
      // A key opens more than this replay, so it is kept only in memory.
      const identity = await identify(text);
      if (identity?.name) holdAccount({ name: identity.name, key: text });
      else keepToken(src, text);
      setTyped({ src, token: text });
    };
    const isSecret = refusal.code === "forbidden" && refusal.message.includes("scenario");
    return (
      <Notice title={isSecret ? "This replay is for the host alone" : "This replay is private"}>
        <p>
          {isSecret
            ? "It would give away an answer or an objective of its scenario. Pass the scenario, or ask the host."
            : "It opens for those who took part. Paste your seat’s token or watch link, the spectator link, your account’s key, or the host’s token."}
        </p>
        <Failure
          message={
            isTyped
              ? "That does not open it. If it was cut short, copy all of it again."
              : undefined
          }
        />
        <TokenForm label="Token or key" action="Open the replay" onToken={take} />
      </Notice>
    );
  }
  const gone =
    refusal?.status === 404 && "This server has no such replay. It may have been deleted.";
  return (
    <Notice title={failure ? "This cannot be played" : "Open a replay"}>
      <Failure message={gone || (failure ? sentenceOf(failure) : undefined)} />
      <p>Drop a replay file on this page, or pick one. It stays in your browser.</p>
      <FilePicker onFile={onFile} />
    </Notice>
  );
}
