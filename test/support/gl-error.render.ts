import { defineRenderer } from 'twinloop/render';

export default defineRenderer({
  setUp: ({ renderer }) => ({ raiseGlError: () => renderer.getContext().enable(0) }),
});
