import { renderForeign } from "../flow/elements.ts";
import { chain, INERT, model, named, record, runCallbacks, VALUE, write, writes } from "../flow/kit.ts";
import { DATA, type Native, type Value } from "../flow/model.ts";
import type { Library } from "./library.ts";

/** The props of a component that sends files by itself. */
export interface Uploader {
  /** Where it sends them. */
  url: string;
  /** A function that sends them in its place. */
  instead?: string;
  /** A function that runs first, and may hold the files back. */
  before?: string;
  /** The handlers that run with an upload. */
  events: RegExp;
}

/** The components that send files by themselves. */
export const UPLOADERS = new Map<Value, Uploader>();

const uploads = model((call) => (write(call, "request"), runCallbacks(call, DATA), DATA));

/** Such a component. Its ref starts an upload through the methods named in `starts`. */
function uploader(props: Uploader, starts = ""): Native {
  const handle = chain(named(starts, uploads));
  const self: Native = {
    kind: "native",
    get: (key) => (key === "Dragger" || key === "default" ? self : VALUE),
    render: (call) => renderForeign(call, handle),
  };
  UPLOADERS.set(self, props);
  return self;
}

/** Ant Design's `Upload`. */
export const ANT_UPLOAD: Native = uploader({
  url: "action",
  instead: "customRequest",
  before: "beforeUpload",
  events: /^on(?:Change|Drop|Start|Success|Progress|Error)$/,
});

const suite = uploader(
  { url: "action", before: "shouldUpload", events: /^on(?:Change|Upload|Reupload|Success|Progress|Error)$/ },
  "start",
);
const prime = uploader(
  { url: "url", instead: "uploadHandler", events: /^on(?:Select|Upload|BeforeUpload|BeforeSend|Progress|Error)$/ },
  "upload",
);
const pond = uploader({ url: "server", events: /^on(?:add|process|update)file/ }, "processFile processFiles");
const thing = uploader({ url: "endpoint", events: /^on(?:Change|Drop|ClientUpload|Upload|BeforeUpload)/ });

const useUploadThing = model((hook) =>
  record({
    startUpload: model((call) => (write(call, "request"), void runCallbacks({ ...hook, from: call.from }, DATA))),
  }),
);

/** Packages that send files. */
export const UPLOADS: Library[] = [
  { packages: "rc-upload", exports: { default: ANT_UPLOAD } },
  { packages: "rsuite", exports: { Uploader: suite }, other: INERT },
  { packages: "primereact/fileupload", exports: { FileUpload: prime } },
  { packages: "react-filepond", exports: { FilePond: pond, registerPlugin: VALUE } },
  {
    packages: "@uploadthing/react",
    exports: {
      ...named("UploadButton UploadDropzone", thing),
      ...named(
        "generateUploadButton generateUploadDropzone",
        model(() => thing),
      ),
      generateReactHelpers: model(() => record({ useUploadThing, uploadFiles: uploads })),
    },
  },
  {
    packages: "next-s3-upload",
    exports: {
      ...named(
        "useS3Upload usePresignedUpload",
        model(() => record({ uploadToS3: uploads, ...named("FileInput openFileDialog resetFiles", VALUE) })),
      ),
      getImageData: VALUE,
    },
  },
  { packages: "@vercel/blob/client", exports: named("upload put", writes("request")) },
];
