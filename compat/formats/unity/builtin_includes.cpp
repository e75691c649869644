#include "compat/formats/unity/hlsl.h"

#include "compat/base/pattern.h"

namespace mainimage::unity {
namespace {

// half and fixed are floats, as on every desktop GPU. Each texture has its channel's sampler.
constexpr std::string_view kImplicit = R"(
#define SHADER_API_GLCORE 1
#define SHADER_TARGET 35
#define UNITY_VERSION 202230
#define UNITY_COLORSPACE_GAMMA 1
#define UNITY_NEAR_CLIP_VALUE (-1.0)
#define fixed float
#define fixed2 float2
#define fixed3 float3
#define fixed4 float4
#define fixed2x2 float2x2
#define fixed3x3 float3x3
#define fixed4x4 float4x4
SamplerState mi_sampler;
static int mi_one = 1;
#define sampler2D Texture2D
#define sampler2D_half Texture2D
#define sampler2D_float Texture2D
#define sampler3D Texture3D
#define samplerCUBE TextureCube
#define tex2Dlod(t, p) (t).SampleLevel(mi_sampler, (p).xy, (p).w)
#define tex2Dbias(t, p) (t).SampleBias(mi_sampler, (p).xy, (p).w)
#define tex2Dgrad(t, p, x, y) (t).SampleGrad(mi_sampler, (p).xy, x, y)
#define tex2Dproj(t, p) (t).Sample(mi_sampler, (p).xy / (p).w)
#define tex2D(t, p) (t).Sample(mi_sampler, (float2)(p))
#define tex3D(t, p) (t).Sample(mi_sampler, (p).xyz)
#define texCUBE(t, p) (t).Sample(mi_sampler, (p).xyz)
#define UNITY_DECLARE_TEX2D(t) Texture2D t
#define UNITY_SAMPLE_TEX2D(t, p) tex2D(t, p)
#define UNITY_DECLARE_SCREENSPACE_TEXTURE(t) Texture2D t
#define UNITY_SAMPLE_SCREENSPACE_TEXTURE(t, p) tex2D(t, p)
#define TRANSFORM_TEX(p, t) ((p).xy * t##_ST.xy + t##_ST.zw)
#define CBUFFER_START(name)
#define CBUFFER_END
#define UNITY_BRANCH
#define UNITY_FLATTEN
#define UNITY_UNROLL
#define UNITY_LOOP
#define UNITY_VPOS_TYPE float4
#define UNITY_PROJ_COORD(p) (p)
#define UNITY_INITIALIZE_OUTPUT(type, name) name = (type)0;
#define UNITY_VERTEX_INPUT_INSTANCE_ID
#define UNITY_VERTEX_OUTPUT_STEREO
#define UNITY_SETUP_INSTANCE_ID(v)
#define UNITY_TRANSFER_INSTANCE_ID(v, o)
#define UNITY_INITIALIZE_VERTEX_OUTPUT_STEREO(o)
#define UNITY_SETUP_STEREO_EYE_INDEX_POST_VERTEX(i)
#define UNITY_INSTANCING_BUFFER_START(name)
#define UNITY_INSTANCING_BUFFER_END(name)
#define UNITY_DEFINE_INSTANCED_PROP(type, name) type name;
#define UNITY_ACCESS_INSTANCED_PROP(buffer, name) name
#define UnityStereoTransformScreenSpaceTex(p) (p)
float4 _Time, _SinTime, _CosTime, unity_DeltaTime, _ScreenParams, _ScaledScreenParams, _TimeParameters;
static const float3 _WorldSpaceCameraPos = float3(0, 0, -1);
static const float4 _ProjectionParams = float4(1, .5, 1.5, 1 / 1.5), unity_OrthoParams = float4(.5, .5, 0, 1);
static const float4 _ZBufferParams = float4(-2, 3, -2 / 1.5, 2);
static const float4x4 UNITY_MATRIX_M = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};
static const float4x4 UNITY_MATRIX_V = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, -1, -1, 0, 0, 0, 1};
static const float4x4 UNITY_MATRIX_P = {2, 0, 0, 0, 0, 2, 0, 0, 0, 0, -2, -2, 0, 0, 0, 1};
static const float4x4 UNITY_MATRIX_VP = {2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 1};
#define UNITY_MATRIX_MV UNITY_MATRIX_V
#define UNITY_MATRIX_MVP UNITY_MATRIX_VP
#define UNITY_MATRIX_I_M UNITY_MATRIX_M
#define unity_ObjectToWorld UNITY_MATRIX_M
#define unity_WorldToObject UNITY_MATRIX_M
#define _Object2World UNITY_MATRIX_M
#define _World2Object UNITY_MATRIX_M
#define UnityObjectToClipPos(p) mul(UNITY_MATRIX_VP, float4((p).xyz, 1))
float4 ComputeScreenPos(float4 p) { return float4((p.xy + p.w) * .5, p.zw); }
)";

constexpr std::string_view kBuiltInPipeline = R"(
#define UNITY_CG_INCLUDED
#define UNITY_PI 3.14159265359
#define UNITY_TWO_PI 6.28318530718
#define UNITY_FOUR_PI 12.56637061436
#define UNITY_HALF_PI 1.57079632679
#define UNITY_INV_PI .31830988618
#define UNITY_INV_TWO_PI .15915494309
#define UNITY_FOG_COORDS(index)
#define UNITY_TRANSFER_FOG(o, position)
#define UNITY_APPLY_FOG(coordinate, color)
#define UNITY_APPLY_FOG_COLOR(coordinate, color, fog)
#define UNITY_OPAQUE_ALPHA(alpha) alpha = 1.0
#define UnityWorldToClipPos UnityObjectToClipPos
#define UnityObjectToViewPos(p) mul(UNITY_MATRIX_V, float4((p).xyz, 1)).xyz
#define UnityObjectToWorldNormal(n) normalize((n).xyz)
#define UnityObjectToWorldDir(d) normalize((d).xyz)
#define UnityWorldSpaceViewDir(p) (_WorldSpaceCameraPos - (p).xyz)
#define WorldSpaceViewDir UnityWorldSpaceViewDir
#define ObjSpaceViewDir UnityWorldSpaceViewDir
#define UnityPixelSnap(p) (p)
#define ComputeGrabScreenPos ComputeScreenPos
#define MultiplyUV(transform, p) mul(transform, float4(p, 0, 0)).xy
#define UNITY_MATRIX_TEXTURE0 UNITY_MATRIX_M
struct appdata_img { float4 vertex : POSITION; float2 texcoord : TEXCOORD0; };
struct appdata_base { float4 vertex : POSITION; float3 normal : NORMAL; float4 texcoord : TEXCOORD0; };
struct appdata_tan {
  float4 vertex : POSITION; float4 tangent : TANGENT; float3 normal : NORMAL; float4 texcoord : TEXCOORD0;
};
struct appdata_full {
  float4 vertex : POSITION; float4 tangent : TANGENT; float3 normal : NORMAL; float4 color : COLOR;
  float4 texcoord : TEXCOORD0; float4 texcoord1 : TEXCOORD1; float4 texcoord2 : TEXCOORD2; float4 texcoord3 : TEXCOORD3;
};
struct v2f_img { float4 pos : SV_POSITION; float2 uv : TEXCOORD0; };
v2f_img vert_img(appdata_img corner) {
  v2f_img result = {UnityObjectToClipPos(corner.vertex), corner.texcoord};
  return result;
}
#define SAMPLE_DEPTH_TEXTURE(t, p) tex2D(t, p).r
#define UNITY_DECLARE_DEPTH_TEXTURE(t) Texture2D t
#define UNITY_SAMPLE_DEPTH(texel) (texel).r
#define COMPUTE_EYEDEPTH(depth) depth = -UnityObjectToViewPos(v.vertex).z
#define UnityWorldToObjectDir(d) normalize((d).xyz)
#define UnityWorldToViewPos UnityObjectToViewPos
#define UnityViewToClipPos(p) mul(UNITY_MATRIX_P, float4((p).xyz, 1))
#define ComputeNonStereoScreenPos ComputeScreenPos
#define UnityStereoScreenSpaceUVAdjust(p, st) ((p).xy * (st).xy + (st).zw)
bool IsGammaSpace() { return true; }
float Linear01Depth(float z) { return 1 / (_ZBufferParams.x * z + _ZBufferParams.y); }
float LinearEyeDepth(float z) { return 1 / (_ZBufferParams.z * z + _ZBufferParams.w); }
float4 EncodeFloatRGBA(float v) {
  float4 digits = frac(v * float4(1, 255, 65025, 16581375));
  return digits - digits.yzww / 255;
}
float DecodeFloatRGBA(float4 digits) { return dot(digits, 1 / float4(1, 255, 65025, 16581375)); }
float2 EncodeFloatRG(float v) { return float2(frac(v) - frac(v * 255) / 255, frac(v * 255)); }
float DecodeFloatRG(float2 digits) { return digits.x + digits.y / 255; }
float LinearRgbToLuminance(float3 color) { return dot(color, float3(.2126729, .7151522, .072175)); }
float Luminance(float3 color) { return dot(color, float3(.22, .707, .071)); }
float3 UnpackNormal(float4 stored) {
  float2 slope = float2(stored.x * stored.w, stored.y) * 2 - 1;
  return float3(slope, sqrt(1 - saturate(dot(slope, slope))));
}
float3 GammaToLinearSpace(float3 c) { return c <= .04045 ? c / 12.92 : pow((c + .055) / 1.055, 2.4); }
float3 LinearToGammaSpace(float3 c) { return max(1.055 * pow(max(c, 0), 1 / 2.4) - .055, 0); }
)";

constexpr std::string_view kUniversalPipeline = R"(
#define real float
#define real2 float2
#define real3 float3
#define real4 float4
#define PI 3.14159265358979323846
#define TWO_PI 6.28318530717958647693
#define HALF_PI 1.57079632679489661923
#define INV_PI .31830988618379067154
#define TEXTURE2D(t) Texture2D t
#define TEXTURE2D_X(t) Texture2D t
#define SAMPLER(s) SamplerState s
#define SAMPLE_TEXTURE2D(t, s, p) tex2D(t, (p).xy)
#define SAMPLE_TEXTURE2D_X SAMPLE_TEXTURE2D
#define SAMPLE_TEXTURE2D_LOD(t, s, p, level) (t).SampleLevel(mi_sampler, p, level)
#define SAMPLE_TEXTURE2D_X_LOD SAMPLE_TEXTURE2D_LOD
#define LOAD_TEXTURE2D(t, p) (t).Load(int3(p, 0))
#define ZERO_INITIALIZE(type, name) name = (type)0;
#define TransformObjectToHClip UnityObjectToClipPos
#define TransformWorldToHClip UnityObjectToClipPos
#define TransformObjectToWorld(p) ((p).xyz)
#define TransformWorldToObject(p) ((p).xyz)
#define TransformWorldToView(p) mul(UNITY_MATRIX_V, float4((p).xyz, 1)).xyz
#define TransformObjectToWorldNormal(n) normalize((n).xyz)
#define TransformObjectToWorldDir(d) normalize((d).xyz)
#define GetCameraPositionWS() _WorldSpaceCameraPos
#define GetWorldSpaceViewDir(p) (_WorldSpaceCameraPos - (p).xyz)
#define GetScaledScreenParams() _ScaledScreenParams
#define GetNormalizedScreenSpaceUV(p) ((p).xy / _ScaledScreenParams.xy)
#define GetFullScreenTriangleTexCoord(id) float2(((id) & 1) * 2, (id) & 2)
#define GetFullScreenTriangleVertexPosition(id) float4(GetFullScreenTriangleTexCoord(id) * 2 - 1, -1, 1)
#define ComputeFogFactor(z) 0.0
#define MixFog(color, factor) (color)
struct VertexPositionInputs { float3 positionWS; float3 positionVS; float4 positionCS; float4 positionNDC; };
VertexPositionInputs GetVertexPositionInputs(float3 p) {
  VertexPositionInputs result = {p, TransformWorldToView(p), UnityObjectToClipPos(p), ComputeScreenPos(UnityObjectToClipPos(p))};
  return result;
}
)";

constexpr std::string_view kBlit = R"(
Texture2D _BlitTexture;
float4 _BlitTexture_TexelSize;
struct Attributes { uint vertexID : SV_VertexID; };
struct Varyings { float4 positionCS : SV_POSITION; float2 texcoord : TEXCOORD0; };
Varyings Vert(Attributes corner) {
  Varyings result = {GetFullScreenTriangleVertexPosition(corner.vertexID), GetFullScreenTriangleTexCoord(corner.vertexID)};
  return result;
}
)";

}  // namespace

std::string_view implicitHlsl() {
  return kImplicit;
}

std::optional<std::string_view> builtinInclude(std::string_view path) {
  static const Pattern builtIn(R"(\A(Unity\w*|Lighting|AutoLight|HLSLSupport)\.cginc\z)");
  if (builtIn.isIn(path)) return kBuiltInPipeline;
  if (!path.starts_with("Packages/com.unity.")) return std::nullopt;
  return path.ends_with("/Blit.hlsl") ? kBlit : kUniversalPipeline;
}

}  // namespace mainimage::unity
