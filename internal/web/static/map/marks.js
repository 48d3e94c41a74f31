export { hideMarkers as hideMarks, markerButton as markButton, spotMarker as spotMark } from './markers.js';
