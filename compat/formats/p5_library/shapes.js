// Flat shapes and images. Their vertices are p5.js's own, since a vertex shader may use them without a matrix.

const trianglesOf = (corners, order) => order.map((index) => corners[index]);
const fanOf = (corners) => corners.slice(2).flatMap((corner, i) => [corners[0], corners[i + 1], corner]);
const loopOf = (corners) => corners.map((corner, i) => [corner, corners[(i + 1) % corners.length]]);

const kUnitCorners = [[0, 0, 0, 0, 0], [1, 0, 0, 1, 0], [1, 1, 0, 1, 1], [0, 1, 0, 0, 1]];
const kUnitSquare = trianglesOf(kUnitCorners, [0, 1, 3, 3, 1, 2]);
const kPlaneCorners = kUnitCorners.map(([x, y, ...rest]) => [x - 0.5, y - 0.5, ...rest]);
const kUnitTriangle = [[0, 0, 0, 0, 0], [1, 0, 0, 1, 0], [0, 1, 0, 1, 1]];

// Returns the left, top, width and height that four numbers mean in a rectMode() or the like.
function boundsIn(mode, a, b, c, d) {
  if (mode === "corners") return [a, b, c - a, d - b];
  if (mode === "radius") return [a - c, b - d, 2 * c, 2 * d];
  return mode === "center" ? [a - c / 2, b - d / 2, c, d] : [a, b, c, d];
}

function isConvex(corners) {
  const turns = loopOf(loopOf(corners)).map(([[a, b], [, c]]) => (b[0] - a[0]) * (c[1] - b[1]) - (b[1] - a[1]) * (c[0] - b[0]));
  return turns.every((turn) => turn > -1e-9) || turns.every((turn) => turn < 1e-9);
}

// Each edge becomes a rectangle on the screen, a little nearer to the camera than the fill.
function strokeEdges(surface, edges, local = kIdentity) {
  const { camera, model, stroke, strokeWeight, target } = surface.state;
  if (!stroke || !(strokeWeight > 0)) return;
  const uniforms = { modelView: kIdentity, projection: kIdentity };
  const call = { color: premultiplied(stroke), uniforms, isStroke: true };
  if (input.isTraced) return surface.submit([], call);
  const [modelView, projection] = [product(product(camera.view, model), local), camera.projection()];
  const [halfWidth, halfHeight] = [target.width / 2, target.height / 2];
  const flatScale = Math.sqrt(Math.abs(model[0] * model[5] - model[1] * model[4]));
  const project = ([x, y, z]) => {
    const nearer = transformed(modelView, x, y, z, 1).map((value) => value * (projection[11] ? 0.9995 : 1));
    const [clipX, clipY, clipZ, w] = transformed(projection, nearer[0], nearer[1], nearer[2], 1);
    const scale = !surface.isWebGl ? flatScale : projection[11] ? kEyeDistance / w : 1;
    return { at: new Vector((clipX / w) * halfWidth, (clipY / w) * halfHeight), z: clipZ / w, radius: (scale * strokeWeight) / 2 };
  };
  surface.submit(edges.flatMap((edge) => {
    const [start, end] = edge.map(project);
    const { x, y } = start.at.equals(end.at) ? { x: 1, y: 0 } : Vector.sub(end.at, start.at).normalize();
    const corner = ({ at, z, radius }, along, across) => [(at.x + radius * (along * x - across * y)) / halfWidth,
      (at.y + radius * (along * y + across * x)) / halfHeight, z, 0, 0];
    return fanOf([corner(start, -1, -1), corner(start, -1, 1), corner(end, 1, 1), corner(end, 1, -1)]);
  }), call);
}

function drawShape(surface, triangles, edges, local) {
  surface.fillTriangles(triangles, local);
  if (!(input.isTraced && surface.activeShader()?.ignoresCamera)) strokeEdges(surface, edges, local);
}

// Returns the outlines of the faces that vertices make in a mode of beginShape().
function facesOf(mode, vertices) {
  const windows = (size, step) =>
    vertices.flatMap((_, i) => (i % step === 0 && i + size <= vertices.length ? [vertices.slice(i, i + size)] : []));
  if (mode === "triangles") return windows(3, 3);
  if (mode === "triangle_strip") return windows(3, 1);
  if (mode === "triangle_fan") return windows(2, 1).slice(1).map((pair) => [vertices[0], ...pair]);
  if (mode === "quads") return windows(4, 4);
  if (mode === "quad_strip") return windows(4, 2).map(([a, b, c, d]) => [a, b, d, c]);
  if (mode === "lines") return windows(2, 2);
  return mode === "points" ? windows(1, 1) : [vertices];
}

// These become methods of Surface.
const shapeMethods = {
  rect(a, b, c, d = c, radius) {
    if (radius > 0) unsupported("the rounded corners of rect()");
    drawShape(this, kUnitSquare, loopOf(kUnitCorners), placement(...boundsIn(this.state.rectMode, a, b, c, d)));
  },

  square(x, y, side, radius) { this.rect(x, y, side, side, radius); },

  plane(width = 50, height = width, detailX = 1, detailY = 1) {
    const isDivided = detailX > 1 || detailY > 1;
    if (isDivided) unsupported("the inner vertices of plane()");
    const edges = isDivided ? [] : [...loopOf(kPlaneCorners), [kPlaneCorners[1], kPlaneCorners[3]]];
    drawShape(this, trianglesOf(kPlaneCorners, [0, 1, 3, 3, 1, 2]), edges, placement(0, 0, width, height));
  },

  quad(...given) {
    const size = given.length < 12 ? 2 : 3;
    const corners = kUnitCorners.map(([, , , u, v], i) =>
      [given[size * i], given[size * i + 1], size === 3 ? given[size * i + 2] : 0, u, v]);
    drawShape(this, fanOf(corners), loopOf(corners));
  },

  triangle(x1, y1, x2, y2, x3, y3) {
    const local = [x2 - x1, y2 - y1, 0, 0, x3 - x1, y3 - y1, 0, 0, 0, 0, 1, 0, x1, y1, 0, 1];
    drawShape(this, kUnitTriangle, loopOf(kUnitTriangle), local);
  },

  ellipse(a, b, c, d = c, detail = this.isWebGl ? 25 : 64) {
    const corners = Array.from({ length: detail }, (_, i) => {
      const [x, y] = [Math.cos, Math.sin].map((wave) => 0.5 + wave((2 * Math.PI * i) / detail) / 2);
      return [x, y, 0, x, y];
    });
    const bounds = boundsIn(this.state.ellipseMode, a, b, c, d);
    drawShape(this, fanOf([[0.5, 0.5, 0, 0.5, 0.5], ...corners, corners[0]]), loopOf(corners), placement(...bounds));
  },

  circle(x, y, diameter) { this.ellipse(x, y, diameter); },

  line(...at) {
    const ends = at.length < 6 ? [[at[0], at[1], 0], [at[2], at[3], 0]] : [at.slice(0, 3), at.slice(3)];
    strokeEdges(this, [ends]);
  },

  beginShape(mode) { this.shape = { mode, vertices: [], fill: undefined }; },

  vertex(x, y, ...rest) {
    const { texture, textureMode, fill } = this.state;
    const [z = 0, u = 0, v = 0] = rest.length === 2 ? [0, ...rest] : rest;
    const [width, height] = texture && textureMode === "image" ? [texture.width, texture.height] : [1, 1];
    if (String((this.shape.fill ??= fill)) !== String(fill)) unsupported("a fill() for each vertex");
    this.shape.vertices.push([x, y, z, u / width, v / height]);
  },

  endShape(ending) {
    const faces = facesOf(this.shape.mode, this.shape.vertices);
    const isPolygon = faces[0] === this.shape.vertices;
    if (isPolygon && !this.state.hasNoFill && !isConvex(faces[0])) unsupported("a concave shape");
    const edges = faces.flatMap(loopOf);
    drawShape(this, faces.flatMap(fanOf), isPolygon && ending !== "close" ? edges.slice(0, -1) : edges);
  },

  image(picture, a, b, c = picture.width, d = picture.height, x = 0, y = 0, width = picture.width,
    height = picture.height, fit) {
    if (picture === inert) return;
    if (!picture.asTexture) throw new TypeError("image() was not given an image");
    if (fit !== undefined) unsupported("image() with CONTAIN or COVER");
    const [left, top, across, down] = boundsIn(this.state.imageMode, a, b, c, d);
    const edge = (position, size) => Math.min(position / size, 1);
    const corners = kUnitCorners.map(([u, v]) => [left + u * across, top + v * down, 0,
      edge(x + u * width, picture.width), edge(y + v * height, picture.height)]);
    this.push();
    this.texture(picture);
    if (isVersion2()) this.state.shader = this.state.imageShader?.setUniform("uSampler", picture);
    this.fillTriangles(fanOf(corners));
    this.pop();
  },

  copy(...given) {
    const [picture, x, y, width, height, ...destination] = given.length > 8 ? given : [this, ...given];
    this.push();
    Object.assign(this.state, { imageMode: "corner", shader: undefined, tint: [1, 1, 1, 1] });
    this.image(picture, ...destination, x, y, width, height);
    this.pop();
  },
};
