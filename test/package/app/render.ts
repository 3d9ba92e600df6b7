import { defineRenderer } from 'twinloop/render';

export default defineRenderer({ setUp: ({ scene }) => ({ countObjects: () => scene.children.length }) });
