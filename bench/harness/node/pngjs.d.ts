// The package has no typings. This is the part in use.
declare module 'pngjs' {
  export class PNG {
    static sync: { write(png: PNG, options: { filterType: number; deflateLevel: number }): Buffer };
    data: Buffer;
    constructor(size: { width: number; height: number });
  }
}
