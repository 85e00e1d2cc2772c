<?xml version="1.0" encoding="UTF-8"?>
<!-- Runs Checkstyle on all the repository's Java, some of which is outside the sidecar's project.
     Debian 12's own Checkstyle is too old for this code. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
    <modelVersion>4.0.0</modelVersion>

    <groupId>gpujit</groupId>
    <artifactId>gpujit-checkstyle</artifactId>
    <version>0</version>
    <packaging>pom</packaging>

    <properties>
        <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
        <repository.root>${project.basedir}/../..</repository.root>
    </properties>

    <build>
        <plugins>
            <plugin>
                <artifactId>maven-checkstyle-plugin</artifactId>
                <version>3.6.0</version>
                <configuration>
                    <configLocation>${repository.root}/checkstyle.xml</configLocation>
                    <sourceDirectories>
                        <sourceDirectory>${repository.root}/clients</sourceDirectory>
                        <sourceDirectory>${repository.root}/compiler</sourceDirectory>
                        <sourceDirectory>${repository.root}/tests</sourceDirectory>
                    </sourceDirectories>
                    <!-- This Checkstyle cannot parse statements before super(). -->
                    <excludes>**/target/**,**/PrologueTest.java</excludes>
                </configuration>
                <dependencies>
                    <dependency>
                        <groupId>com.puppycrawl.tools</groupId>
                        <artifactId>checkstyle</artifactId>
                        <version>12.3.1</version>
                    </dependency>
                </dependencies>
            </plugin>
        </plugins>
    </build>
</project>
