# The last step of an installation. It cannot be done sooner, since `cmake --install --prefix` and
# CPack choose the prefix only now.
get_filename_component(prefix "${CMAKE_INSTALL_PREFIX}/" ABSOLUTE)
string(REGEX REPLACE "/$" "" prefix "${prefix}")
set(root "$ENV{DESTDIR}")
string(REPLACE "%" "%%" prefix_in_unit "${prefix}")

# The daemon finds the system's file by itself. Any other prefix keeps to its own folder, so that
# installing there needs no privileges.
if(prefix MATCHES "^(|/usr|/usr/local)$")
  set(settings_folder /etc/gpujit)
  set(settings_option "")
else()
  set(settings_folder "${prefix}/etc/gpujit")
  set(settings_option " --config \"${prefix_in_unit}/etc/gpujit/gpujitd.yaml\"")
endif()

set(settings "${root}${settings_folder}/gpujitd.yaml")
if(EXISTS "${settings}" OR IS_SYMLINK "${settings}")
  message(STATUS "Keeping: ${settings}")
else()
  file(INSTALL "${root}${prefix}/share/gpujit/gpujitd.yaml" DESTINATION "${settings_folder}")
endif()

set(service "${root}${prefix}/lib/systemd/system/gpujitd.service")
file(READ "${service}" text)
string(REPLACE "=gpujitd\n" "=\"${prefix_in_unit}/bin/gpujitd\"${settings_option}\n" text "${text}")
string(REPLACE "=gpuctl " "=\"${prefix_in_unit}/bin/gpuctl\" " text "${text}")
file(WRITE "${service}" "${text}")

if(NOT EXISTS "${root}${prefix}/share/java/gpujit.jar")
  message(WARNING "The jar was not installed. Build it with Maven, and install again.")
endif()
