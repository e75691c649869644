set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME program)
set(share ${CMAKE_INSTALL_DATADIR})
set(manual ${share}/doc/mainimage)
set(made ${CMAKE_CURRENT_BINARY_DIR})

add_custom_command(
  OUTPUT mainimage.1.gz mainimage.bash mainimage.fish mainimage.zsh
  COMMAND mainimage --manual man > mainimage.1
  COMMAND gzip --best --no-name --force mainimage.1
  COMMAND mainimage --manual bash > mainimage.bash
  COMMAND mainimage --manual fish > mainimage.fish
  COMMAND mainimage --manual zsh > mainimage.zsh
  DEPENDS mainimage
  COMMENT "Writing the man page and the completions")
add_custom_target(mainimage_help ALL DEPENDS mainimage.1.gz)

install(TARGETS mainimage COMPONENT program)
install(FILES ${made}/mainimage.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${made}/mainimage.bash DESTINATION ${share}/bash-completion/completions RENAME mainimage)
install(FILES ${made}/mainimage.fish DESTINATION ${share}/fish/vendor_completions.d)
# Under /usr, Debian's zsh looks only in a folder of another name.
if(CMAKE_INSTALL_PREFIX STREQUAL "/usr" AND EXISTS /etc/debian_version)
  install(FILES ${made}/mainimage.zsh DESTINATION ${share}/zsh/vendor-completions RENAME _mainimage)
else()
  install(FILES ${made}/mainimage.zsh DESTINATION ${share}/zsh/site-functions RENAME _mainimage)
endif()
install(FILES mainimage.desktop DESTINATION ${share}/applications)
install(FILES mainimage.xml DESTINATION ${share}/mime/packages)
install(FILES mainimage.svg DESTINATION ${share}/icons/hicolor/scalable/apps)
install(DIRECTORY systemd DESTINATION lib)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/samples DESTINATION ${share}/mainimage PATTERN embed EXCLUDE)
install(PROGRAMS ${PROJECT_SOURCE_DIR}/tools/slurm-render DESTINATION ${share}/mainimage)
install(FILES ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/CHANGELOG.md DESTINATION ${manual})
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs DESTINATION ${manual})
mainimage_install_notices(program ${manual} "library|program")
