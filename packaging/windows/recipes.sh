# The libraries of the Windows build, in the order in which build-libraries makes them. A row has Debian's package,
# its use, and how it is built.
# shellcheck shell=bash disable=SC2154

# For large libraries in which the program spends little time.
lightly=-DCMAKE_CXX_FLAGS_RELEASE="-O1 -DNDEBUG"

# A function prepare_PACKAGE runs in the unpacked package.
prepare_spirv-tools() {
  sed -i -E '/add_subdirectory\((diff|fuzz|link|lint|reduce)\)/d' source/CMakeLists.txt
  echo 'target_precompile_headers(SPIRV-Tools-static PRIVATE pch_source.h)' >>source/CMakeLists.txt
  echo 'target_precompile_headers(SPIRV-Tools-opt PRIVATE pch_source_opt.h)' >>source/opt/CMakeLists.txt
}
prepare_glslang() {
  sed -i '/^project/a find_package(SPIRV-Tools-opt REQUIRED)' CMakeLists.txt
  # Of the folder with its programs, we link only this library.
  echo 'add_library(glslang-default-resource-limits ResourceLimits.cpp)
    target_include_directories(glslang-default-resource-limits PRIVATE ..)
    install(TARGETS glslang-default-resource-limits EXPORT glslang-targets)' >StandAlone/CMakeLists.txt
  mkdir -p "$prefix/include/External" # Its CMake files name this folder, but install nothing there.
}
prepare_re2() { PATH=/usr/bin:$PATH make REBUILD_TABLES=1 re2/{perl_groups,unicode_casefold,unicode_groups}.cc; }
prepare_openexr() {
  sed -i '/add_subdirectory(src.bin)/d' CMakeLists.txt
  echo 'add_subdirectory(OpenEXRCore)' >src/lib/CMakeLists.txt
}
prepare_libz-mingw-w64-dev() { mv usr/"$host"/* usr && rm usr/lib/libz.dll.a usr/lib/pkgconfig/zlib.pc; }
prepare_liblo() { cd cmake || exit; }
prepare_cpp-httplib() { python3 ./split.py; }

with_abseil() {
  with_compiler absl_strings "absl/strings/@(ascii|charconv|escaping|match|numbers|str_cat|str_replace|str_split|string_view).cc
    absl/strings/internal/@(charconv_bigint|charconv_parse|escaping|memutil|utf8).cc
    absl/base/internal/@(raw_logging|throw_delegate).cc absl/numeric/int128.cc" absl .
}

with_isal_makefile() {
  enter_source
  make --file Makefile.unx --jobs "$jobs" arch=mingw host_cpu=x86_64 AS=nasm DEBUG= units="crc igzip" lib_name=libisal.a lib
  install -Dt "$prefix/lib" libisal.a
  install -Dt "$prefix/include/isa-l" include/*.h
  describe libisal -lisal
}

# FFmpeg is not shipped. This one has only what mainimage and its tests ask of it, which builds in a few minutes.
with_few_codecs() {
  local video=bmp,ffv1,ffvhuff,flv,gif,mjpeg,mpeg2video,mpeg4,pam,png,ppm,rawvideo,targa,tiff,wrapped_avframe,libvpx_vp8,libvpx_vp9
  local audio='aac,ac3,flac,mp2,pcm_*,vorbis,wavpack'
  local containers='ac3,aiff,apng,asf,au,avi,caf,flac,flv,gif,image2,image2pipe,matroska,mov,mp3,mpegts,nut,ogg,pcm_*,rawvideo,w64,wav,wv,yuv4mpegpipe'
  with_configure --cross-prefix="$host-" --target-os=mingw32 --arch=x86_64 --pkg-config=pkg-config --pkg-config-flags=--static \
    --optflags=-O1 --extra-cflags=-I"$prefix/include" --extra-ldflags="-static -L$prefix/lib" --extra-libs=-lssp \
    --disable-{everything,autodetect,debug,doc,network,postproc,x86asm} --enable-{gpl,libmp3lame,libopus,libvpx,libx264,zlib} \
    --enable-encoder="$video,$audio,apng,libmp3lame,libopus,libx264,prores_ks" \
    --enable-decoder="$video,$audio,apng,exr,h264,mp3float,opus,prores,vp8,vp9,webp" \
    --enable-muxer="$containers,adts,ipod,matroska_audio,mp2,mp4,mpeg2vob,null,ogv,opus,webm" \
    --enable-demuxer="$containers,aac,concat,hls,image_*,mpegps,mpegvideo" \
    --enable-parser=aac,ac3,bmp,flac,gif,h264,mjpeg,mpeg4video,mpegaudio,mpegvideo,opus,png,pnm,vorbis,vp8,vp9,webp \
    --enable-filter=aevalsrc,aformat,alphamerge,anoisesrc,anullsrc,apad,aresample,asetpts,asettb,color,colorchannelmixer,colorspace,crop,fps,geq,lutrgb \
    --enable-filter=metadata,nullsrc,pad,palettegen,paletteuse,pan,scale,select,setparams,setpts,setsar,settb,showinfo,sine,split \
    --enable-filter=testsrc,testsrc2,unpremultiply,volume \
    --enable-bsf=filter_units,h264_metadata --enable-indev=dshow,lavfi --enable-protocol=file,pipe
}

recipe libcli11-dev        shipped from_binary
recipe libkissfft-dev      shipped from_binary
recipe libstb-dev          shipped from_binary
recipe libtomlplusplus-dev shipped from_binary
recipe libutfcpp-dev       shipped from_binary
recipe libxxhash-dev       shipped from_binary
recipe libz-mingw-w64-dev  shipped from_binary
recipe nlohmann-json3-dev  shipped from_binary
recipe spirv-headers       shipped from_binary
recipe spirv-tools         shipped with_cmake "$lightly" -DSPIRV-Headers_SOURCE_DIR="$prefix" -DSPIRV_SKIP_EXECUTABLES=ON -DSPIRV_WERROR=OFF
recipe glslang             shipped with_cmake "$lightly" -DENABLE_{CTEST,SPVREMAPPER}=OFF
recipe spirv-cross         shipped with_cmake "$lightly" -DSPIRV_CROSS_{CLI,ENABLE_{C_API,CPP,MSL,REFLECT,TESTS,UTIL}}=OFF
recipe abseil              shipped with_abseil
recipe fmtlib              shipped with_cmake -DFMT_{DOC,TEST}=OFF
recipe gumbo-parser        shipped with_compiler gumbo 'src/*.c' 'src/gumbo.h src/tag_enum.h' .
recipe imgui               shipped with_compiler imgui 'imgui?(_draw|_tables|_widgets).cpp' 'im*.h' imgui
recipe libuv1              shipped with_compiler libuv 'src/*.c src/win/*.c' 'include/*' . -l{iphlpapi,psapi,userenv,ws2_32}
recipe minizip             shipped with_compiler minizip 'ioapi.c unzip.c zip.c' '*.h' minizip -lz
recipe re2                 shipped with_compiler re2 're2/*.cc util/rune.cc util/strutil.cc' 're2/*.h' re2
recipe libsdl2             shipped with_cmake -DSDL_{SHARED,TEST,RENDER,HAPTIC,HIDAPI,SENSOR,VULKAN}=OFF
recipe libisal             shipped with_isal_makefile
recipe libjpeg-turbo       shipped with_cmake -DENABLE_SHARED=OFF -DREQUIRE_SIMD=ON
recipe libwebp             shipped with_cmake -DWEBP_BUILD_{ANIM_UTILS,CWEBP,DWEBP,EXTRAS,GIF2WEBP,IMG2WEBP,LIBWEBPMUX,VWEBP,WEBPINFO,WEBPMUX}=OFF
recipe imath               shipped with_cmake
recipe openexr             shipped with_cmake -DOPENEXR_INSTALL_EXAMPLES=OFF
# These two are DLLs: liblo so that users can replace it, as its licence asks, and libcurl since it is loaded on demand.
recipe liblo               shipped with_cmake -DWITH_{CPP_TESTS,EXAMPLES,TESTS,TOOLS}=OFF
recipe curl                shipped with_cmake -DBUILD_SHARED_LIBS=ON -DBUILD_CURL_EXE=OFF -DHTTP_ONLY=ON -DCURL_USE_SCHANNEL=ON -DCMAKE_RELEASE_POSTFIX=-4

recipe googletest          tests   with_cmake -DCMAKE_CXX_FLAGS_RELEASE=-O0
recipe cpp-httplib         tests   with_compiler cpp-httplib out/httplib.cc out/httplib.h . -lws2_32
recipe lame                tests   with_configure --host="$host" --disable-{decoder,frontend} CFLAGS=-O1
recipe opus                tests   with_configure --host="$host" --disable-{doc,extra-programs,hardening,stack-protector} CFLAGS=-O1
recipe libvpx              tests   with_configure --target=generic-gnu --disable-{docs,examples,optimizations,tools,unit-tests} \
                                     --enable-vp9-highbitdepth --extra-cflags=-O1
recipe x264                tests   with_configure --host="$host" --cross-prefix="$host-" --disable-{asm,cli,opencl}
recipe ffmpeg              tests   with_few_codecs
